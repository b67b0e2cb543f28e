// What this browser remembers through a reload, and when a tab is closed and opened again.

/** A tab's own value comes first. A browser that refuses storage simply forgets. */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`foureyes ${key}`) ?? localStorage.getItem(`foureyes ${key}`));
  } catch {
    return null;
  }
}

/** Returns the value. */
export function remember(key, value) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`foureyes ${key}`, JSON.stringify(value));
  } catch {
    // As above.
  }
  return value;
}
