// A Python in a web worker. It answers one request at a time, and is replaced if it is lost.

export const settings = JSON.parse(document.getElementById("lab-settings").textContent);
// Python ends a loop of its own at the limit. One inside numpy can only be ended from here.
const GRACE_SECONDS = 5;

export class Python {
  #queue = Promise.resolve();
  #worker; #ready; #waiting; #watchdog; #task;

  constructor(role, tell = () => {}) {
    Object.assign(this, { role, tell });
  }

  start() {
    this.tell("Python is loading…");
    this.#ready = this.#reply(() => {
      this.#worker = new Worker(new URL("worker.js", import.meta.url));
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      this.#worker.onerror = (event) => this.#hear({ failed: event.message ?? "a file is missing" });
      const [runtime, lab] = [settings.runtime, settings.lab].map((path) => new URL(path, location).href);
      this.#worker.postMessage({ role: this.role, runtime, lab });
    });
    this.#ready.then(() => this.tell("Python is ready."), (error) => this.tell(error.message));
  }

  ask(action, details) {
    const asked = this.#queue.then(async () => {
      if (!this.#worker) this.start();
      await this.#ready;
      const request = JSON.stringify([action, details]);
      const reply = JSON.parse(await this.#reply(() => this.#worker.postMessage({ request })));
      if (reply.error) throw new Error(reply.error);
      return reply;
    });
    this.#queue = asked.catch(() => {});
    return asked;
  }

  stop(why) {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    this.#worker = null;
    this.#waiting?.reject(new Error(why));
  }

  #reply(send) {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      send();
    });
  }

  #lose(what, advice) {
    this.stop(`Python ${what} in ${this.#task || "your file"}. ${advice} Your work is safe.`);
    this.start();
  }

  #hear(message) {
    if ("reply" in message) this.#waiting.resolve(message.reply);
    else if ("progress" in message) this.progress(message.progress);
    else if ("failed" in message) this.stop(`Python did not load (${message.failed}). Check your connection, and try again.`);
    else if ("crashed" in message) this.#lose("crashed", `Look for recursion that never ends. (${message.crashed})`);
    else {
      clearTimeout(this.#watchdog);
      if (!message.seconds) return;
      this.#task = message.task;
      const giveUp = () => this.#lose("had to be stopped", "Look for a step that never ends.");
      this.#watchdog = setTimeout(giveUp, (message.seconds + GRACE_SECONDS) * 1000);
    }
  }
}

// Started here, so that it need not wait for the editor's modules.
export const checker = new Python("check", (text) => {
  document.getElementById("python-status").textContent = text;
});
checker.start();
// For whole scripts. It starts when it is first asked.
export const runner = new Python("experiment");
