// Keeps Python's libraries in the browser, unpacked and compiled, for a quicker next start.
// Where the browser will not store them, every start is like the first.

function stored(mode, act) {
  return new Promise((resolve) => {
    const opening = indexedDB.open("clusterlab");
    opening.onupgradeneeded = () => opening.result.createObjectStore("libraries");
    opening.onerror = () => resolve();
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("libraries", mode);
      const request = act(transaction.objectStore("libraries"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => resolve();
      opening.result.close();
    };
  }).catch(() => {});
}

function* filesUnder(FS, folder) {
  for (const name of FS.readdir(folder).filter((name) => !/^\.\.?$/.test(name))) {
    const path = `${folder}/${name}`;
    const { mode, mtime } = FS.stat(path);
    if (FS.isDir(mode)) yield* filesUnder(FS, path);
    else yield { folder, path, time: +mtime, bytes: FS.readFile(path) };
  }
}

// One copy under each name, which a newer runtime replaces.
function keep(name, runtime, content) {
  stored("readwrite", (store) => store.put({ runtime, content }, name));
}

async function kept(name, runtime) {
  const copy = await stored("readonly", (store) => store.get(name));
  return copy?.runtime === runtime ? copy.content : null;
}

function putBack(FS, files) {
  for (const folder of new Set(files.map((file) => file.folder))) FS.mkdirTree(folder);
  for (const { path, time, bytes } of files) {
    FS.writeFile(path, bytes, { canOwn: true });
    // Bytecode counts only while its source has the same time.
    FS.utime(path, time, time);
  }
}
