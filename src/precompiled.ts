// Compiling a bundle takes longer than most commands run, so V8's compiled code is kept beside it.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

export interface Precompiled<Exports> {
  exports: Exports;
  /** Call it after a typical run, since only code that has run is compiled. `rehearse` can run more. */
  keep(rehearse?: () => void): void;
}

/** Loads dist/`bundle`.cjs. Each `use` has a cache of its own, so that it reads only the code that it needs. */
export function loadPrecompiled<Exports>(bundle: string, use = ''): Precompiled<Exports> {
  const path = `${import.meta.dirname}/${bundle}.cjs`;
  // The build wraps it in a function, and ends it with its own hash, since V8 checks only a source's length.
  const source = readFileSync(path, 'latin1');
  const cache = `${path}.${source.slice(-16)}.${process.version}.${use}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(source, { filename: path, cachedData });
  const module = { exports: {} as Exports };
  const parts = new Map<string, Precompiled<unknown>>();
  // The build leaves large libraries in bundles of their own, which it requires as `./NAME`.
  // Each is run once, as `require` would: two copies of a library do not know each other's classes.
  const requirePart = (name: string): unknown => {
    if (!name.startsWith('./')) return require(name);
    const part = parts.get(name) ?? loadPrecompiled(name.slice(2));
    parts.set(name, part);
    return part.exports;
  };
  script.runInThisContext()(module, module.exports, requirePart, import.meta.dirname);

  function keep(rehearse?: () => void): void {
    for (const part of parts.values()) part.keep();
    if (cachedData && !script.cachedDataRejected) return;
    rehearse?.();
    try {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // A read-only installation only starts more slowly.
    }
  }
  return { exports: module.exports, keep };
}
