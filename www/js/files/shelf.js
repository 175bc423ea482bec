import { createStore, del, set, values } from "idb-keyval";
import { messageOf } from "../errors.js";
import { changeBetween, correctionsOf, mergedCorrections } from "./combine.js";
import { OwnTable, holdsSketches, namedApart, tableName } from "./own-table.js";

/** It is opened when it is first used. */
const store = createStore("cutoff", "tables");

/** Starts to read what earlier visits have stored. That takes a while, in which the page can do other things. */
export function readStoredTables() {
  const reading = Promise.resolve().then(() => values(store));
  // `Shelf.restore` says why it failed.
  reading.catch(() => {});
  return reading;
}

/** The user's tables. The page is told of every change, and the browser's storage keeps them for the next visit. */
export class Shelf {
  /** @type {OwnTable[]} The newest first. */
  tables = [];
  /** @type {OwnTable[]} Those that the person has removed, for as long as they can be brought back. */
  removed = [];
  /** @type {string | undefined} Why the browser does not keep them. */
  problem;
  /** Called whenever there is something new to show. */
  changed = () => {};
  #lab;
  /** @type {Map<string, string>} What the storage holds under each table's id, but for its files. */
  #stored = new Map();
  /** @type {Set<string>} */
  #adopting = new Set();

  /** @param {import("../lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
  }

  /**
   * Takes up the tables of earlier visits.
   * @param {ReturnType<typeof readStoredTables>} stored
   */
  async restore(stored) {
    const records = await this.#attempt(() => stored);
    for (const record of (records ?? []).sort((one, other) => one.made - other.made)) {
      const table = Object.assign(new OwnTable(record.name, record.files), record);
      // Another tab may have stored a table of the same name.
      if (this.#names().includes(table.name)) table.name = tableName(table.name, this.#names());
      this.tables.unshift(table);
      this.#stored.set(table.id, JSON.stringify(table.record()));
    }
    if (this.tables.length > 0) this.publish();
  }

  /**
   * Makes a table of each file. They are read one after another, to bound the memory.
   * @param {File[]} files
   */
  async add(files) {
    const added = tablesOf(files, this.tables);
    this.tables = [...added, ...this.tables];
    for (const table of added) {
      if (this.tables.includes(table)) await this.load(table);
    }
    return added;
  }

  /**
   * Makes one table of several, with the corrections of each. If that would change or lose a value, they stay apart.
   * @param {OwnTable[]} tables
   */
  async combine(tables) {
    const [first] = /** @type {[OwnTable]} */ (tables);
    try {
      const read = mergedCorrections(tables);
      const reading = (/** @type {File[]} */ files) => Object.assign(new OwnTable(first.name, files), { read });
      for (const table of tables) {
        if (!table.good || JSON.stringify(table.good.read) === JSON.stringify(read)) continue;
        const after = await this.#readFor(table, reading(table.files));
        const change = changeBetween(table.good.preview, after, Object.keys(read.types ?? {}));
        if (change) throw new Error(`What is set for the others would change ${change} in ${table.name}.`);
      }
      await this.#exchange(tables, [reading(tables.flatMap((table) => table.files))]);
    } catch (thrown) {
      throw new Error(`The tables stay apart. ${messageOf(thrown)}`, { cause: thrown });
    }
  }

  /**
   * Makes a table of each of a table's files, with its corrections.
   * @param {OwnTable} table
   */
  separate(table) {
    const others = this.tables.filter((other) => other !== table);
    const parts = tablesOf(table.files, others).map((part) => Object.assign(part, { read: correctionsOf(table) }));
    return this.#exchange([table], parts);
  }

  /**
   * Gives a table other files. If they cannot be read, it stays as it was.
   * @param {OwnTable} table
   * @param {File[]} files
   */
  async replace(table, files) {
    const taken = this.tables.flatMap((other) => (other === table ? [] : other.files.map(({ name }) => name)));
    const { name, read, rowsPerSegment } = table;
    const apart = files.map((file) => namedApart(file, taken));
    await this.#exchange([table], [Object.assign(new OwnTable(name, apart), { read, rowsPerSegment })]);
  }

  /** @param {OwnTable} table */
  async load(table) {
    await table.load(this.#lab.host.files, this.changed);
    this.publish();
  }

  /** @param {OwnTable[]} tables */
  remove(tables) {
    this.removed = [...tables, ...this.removed];
    this.#release(tables);
  }

  /** Brings back the tables that were removed. */
  undo() {
    for (const table of this.removed.splice(0).reverse()) {
      const taken = this.tables.flatMap(({ files }) => files.map(({ name }) => name));
      table.files = table.files.map((file) => namedApart(file, taken));
      if (this.#names().includes(table.name)) table.name = tableName(table.name, this.#names());
      this.tables.unshift(table);
    }
    this.publish();
  }

  /** @param {OwnTable[]} tables */
  #release(tables) {
    tables.forEach((table) => table.cancel());
    this.tables = this.tables.filter((table) => !tables.includes(table));
    const held = this.tables.flatMap((table) => table.files);
    const gone = tables.flatMap((table) => table.files).filter((file) => !held.includes(file));
    this.#lab.host.files.forget(gone);
    if (gone.length > 0) this.#lab.host.pool.forget();
    this.publish();
  }

  /**
   * @param {OwnTable} table
   * @param {string} name
   */
  rename(table, name) {
    const isTaken = this.tables.some((other) => other !== table && other.name.toLowerCase() === name.toLowerCase());
    if (!name || isTaken) throw new Error(name ? `There is already a table ${name}.` : "A table needs a name.");
    table.name = name;
    this.publish();
  }

  /** Shelves the files that came with a link or a scenario, once they have been read. */
  adopt() {
    const { tables, isBusy } = this.#lab.about();
    for (const [name, source] of isBusy ? [] : tables) {
      const key = JSON.stringify(source);
      if (this.#adopting.has(key)) continue;
      this.#adopting.add(key);
      // A file that cannot be had is the run's to ask for.
      const done = () => this.#adopting.delete(key);
      this.#adoptTable(name, source).then(done, done);
    }
  }

  /**
   * @param {string} name
   * @param {import("./own-table.js").Source} source
   */
  async #adoptTable(name, { file = [], read = {}, fingerprint, rowsPerSegment }) {
    const [store, request] = [this.#lab.host.files, { paths: [file].flat(), read, fingerprint }];
    const blobs = await store.blobs(request);
    if (blobs.every((blob) => this.tables.some(({ files }) => files.some((file) => file === blob)))) return;
    const { preview } = await store.table(request);
    if (this.tables.some(({ good }) => good?.preview.fingerprint === preview.fingerprint)) return;
    const files = blobs.map((blob, index) => new File([blob], request.paths[index] ?? ""));
    const table = new OwnTable(this.#names().includes(name) ? tableName(name, this.#names()) : name, files);
    this.tables.unshift(Object.assign(table, { read, rowsPerSegment, good: { read: { ...read }, preview } }));
    this.publish();
  }

  /** Tells the page and the storage what the tables are now. */
  publish() {
    const readable = this.tables.flatMap((table) => (table.good ? [{ table, preview: table.good.preview }] : []));
    readable.forEach(({ table, preview }) => this.#lab.host.files.know(table.files, preview.fingerprint));
    const own = readable.map(({ table, preview }) => ({
      name: table.name,
      source: table.source() ?? {},
      columns: preview.columns.map(({ name }) => name),
      segments: table.segments(),
      holdsSketches: holdsSketches(preview),
    }));
    this.#lab.app.setTables(own);
    this.#save(readable.map(({ table }) => table));
    this.changed();
  }

  /** @param {OwnTable[]} tables */
  #save(tables) {
    for (const id of this.#stored.keys()) {
      if (tables.some((table) => table.id === id)) continue;
      this.#stored.delete(id);
      void this.#attempt(() => del(id, store));
    }
    for (const table of tables) {
      const record = table.record();
      if (this.#stored.get(table.id) === JSON.stringify(record)) continue;
      this.#stored.set(table.id, JSON.stringify(record));
      void this.#attempt(() => set(table.id, record, store));
    }
  }

  /**
   * Without storage the tables still work, until the page is left.
   * @template Value
   * @param {() => Promise<Value>} useStorage
   */
  async #attempt(useStorage) {
    try {
      return await useStorage();
    } catch (thrown) {
      this.problem = `This browser does not keep your files, so a reload will ask for them: ${messageOf(thrown)}`;
      this.changed();
      return undefined;
    }
  }

  /**
   * Reads a table that is not on the shelf, and throws if that fails.
   * @param {OwnTable} shown The table whose card shows the progress, and can cancel it.
   * @param {OwnTable} table
   */
  async #readFor(shown, table) {
    await table.load(this.#lab.host.files, () => {
      shown.reading = table.reading;
      this.changed();
    });
    shown.reading = undefined;
    if (!table.good) throw new Error(table.problem);
    return table.good.preview;
  }

  /**
   * Puts tables in the place of others, once all of them have been read. So a failure changes nothing.
   * @param {OwnTable[]} replaced
   * @param {OwnTable[]} added
   */
  async #exchange(replaced, added) {
    const [first] = /** @type {[OwnTable]} */ (replaced);
    for (const table of added) await this.#readFor(first, table);
    // They may have been removed or exchanged meanwhile.
    if (!replaced.every((table) => this.tables.includes(table))) return;
    this.tables = this.tables.flatMap((table) => (table === first ? added : [table]));
    this.#release(replaced);
  }

  #names() {
    return this.tables.map((table) => table.name);
  }
}

/**
 * A table for each file, named apart from the others and from each other.
 * @param {File[]} files
 * @param {OwnTable[]} others
 */
function tablesOf(files, others) {
  const all = [...others];
  for (const file of files) {
    const taken = all.flatMap((table) => table.files.map(({ name }) => name));
    const names = all.map(({ name }) => name);
    all.push(new OwnTable(tableName(file.name, names), [namedApart(file, taken)]));
  }
  return all.slice(others.length);
}
