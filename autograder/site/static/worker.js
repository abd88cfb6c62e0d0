// Loads Pyodide and the lab, and passes requests to autograder/site/browser/requests.py.

const SIGALRM = 14;
// Python is slower here than in grading, and only the wall clock can be read.
const PATIENCE = 2;
const LAB = "/lab", PACKAGES = "/lib/python3.12/site-packages", STANDARD_LIBRARY = "/lib/python312.zip";
let answer, deadline = Infinity;

// Python polls this as it would shared memory, which a plain web server cannot offer.
const signals = {
  get 0() {
    if (deadline === Infinity || Date.now() < deadline) return 0;
    deadline = Infinity;
    return SIGALRM;
  },
  set 0(cleared) {},
};

function alarm(seconds, task) {
  deadline = seconds ? Date.now() + seconds * PATIENCE * 1000 : Infinity;
  postMessage({ seconds: seconds * PATIENCE, task });
}

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.arrayBuffer();
}

async function interpreter(role, runtime) {
  const compiled = await kept(`${role} standard library`, runtime);
  return loadPyodide({
    indexURL: runtime,
    env: { PYTHONHASHSEED: "0", MPLBACKEND: "agg", MPLCONFIGDIR: `${PACKAGES}/.matplotlib` },
    ...(compiled && { stdLibURL: URL.createObjectURL(new Blob([compiled])) }),
  });
}

async function packages(role, runtime) {
  const files = await kept(`${role} packages`, runtime);
  const parts = files ? [] : [...new Set(["check", role])];
  return [files, await Promise.all(parts.map((part) => download(`${runtime}${part}.zip`)))];
}

async function start({ role, runtime, lab }) {
  importScripts("kept.js", `${runtime}pyodide.js`);
  const [pyodide, [files, zips], release] = await Promise.all([interpreter(role, runtime), packages(role, runtime), download(lab)]);
  putBack(pyodide.FS, files ?? []);
  for (const zip of zips) pyodide.unpackArchive(zip, "zip", { extractDir: PACKAGES });
  pyodide.unpackArchive(release, "zip", { extractDir: LAB });
  pyodide.runPython(`import sys; sys.path.insert(0, "${LAB}")`);
  const startUp = pyodide.pyimport("autograder.site.browser.start_up");
  answer = startUp.start(role, LAB, alarm, (progress) => postMessage({ progress }));
  pyodide.setInterruptBuffer(signals);
  postMessage({ reply: null });
  if (files) return;
  // Before any of the student's code has run.
  startUp.add_bytecode(STANDARD_LIBRARY);
  keep(`${role} standard library`, runtime, pyodide.FS.readFile(STANDARD_LIBRARY));
  keep(`${role} packages`, runtime, [...filesUnder(pyodide.FS, PACKAGES)]);
}

onmessage = async ({ data }) => {
  try {
    if (answer) postMessage({ reply: answer(data.request) });
    else await start(data);
  } catch (error) {
    console.warn(error);
    postMessage({ [answer ? "crashed" : "failed"]: String(error).trim().split("\n").pop() });
  }
};
