import { createStore, del, set, values } from "idb-keyval";
import { messageOf } from "../errors.js";
import { OwnTable, namedApart, tableName } from "./own-table.js";

/** The user's tables. The page is told of every change, and the browser's storage keeps them for the next visit. */
export class Shelf {
  /** @type {OwnTable[]} The newest first. */
  tables = [];
  /** @type {string | undefined} Why the browser does not keep them. */
  problem;
  /** Called whenever there is something new to show. */
  changed = () => {};
  #lab;
  #store = createStore("cutoff", "tables");
  /** @type {Map<string, string>} What the storage holds under each table's id, but for its files. */
  #stored = new Map();
  /** @type {Set<string>} */
  #adopting = new Set();

  /** @param {import("../lab.js").Lab} lab */
  constructor(lab) {
    this.#lab = lab;
  }

  /** Takes up the tables of earlier visits. */
  async restore() {
    const records = await this.#attempt(() => values(this.#store));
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
   * Makes a table of each file.
   * @param {File[]} files
   * @param {OwnTable[]} [replaced] These go once the new ones have been read, so that queries can follow.
   */
  add(files, replaced = []) {
    const staying = this.tables.filter((table) => !replaced.includes(table));
    for (const file of files) {
      const taken = staying.flatMap((table) => table.files.map(({ name }) => name));
      const names = staying.map(({ name }) => name);
      staying.push(new OwnTable(tableName(file.name, names), [namedApart(file, taken)]));
    }
    return this.#exchange(replaced, staying.slice(-files.length));
  }

  /** @param {OwnTable[]} tables */
  combine(tables) {
    const [{ name, read }] = /** @type {[OwnTable]} */ (tables);
    const files = tables.flatMap((table) => table.files);
    return this.#exchange(tables, [Object.assign(new OwnTable(name, files), { read })]);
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
    const next = Object.assign(new OwnTable(name, apart), { read, rowsPerSegment });
    await next.load(this.#lab.host.files, () => {
      table.reading = next.reading;
      this.changed();
    });
    table.reading = undefined;
    if (!next.good) throw new Error(next.problem);
    this.tables = this.tables.map((other) => (other === table ? next : other));
    this.remove([table]);
  }

  /** @param {OwnTable} table */
  async load(table) {
    await table.load(this.#lab.host.files, this.changed);
    this.publish();
  }

  /** @param {OwnTable[]} tables */
  remove(tables) {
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
      void this.#attempt(() => del(id, this.#store));
    }
    for (const table of tables) {
      const record = table.record();
      if (this.#stored.get(table.id) === JSON.stringify(record)) continue;
      this.#stored.set(table.id, JSON.stringify(record));
      void this.#attempt(() => set(table.id, record, this.#store));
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
   * New tables are read one after another, to bound the memory.
   * @param {OwnTable[]} replaced
   * @param {OwnTable[]} added
   */
  async #exchange(replaced, added) {
    this.tables = [...added, ...this.tables.filter((table) => !replaced.includes(table))];
    for (const table of added) {
      if (this.tables.includes(table)) await table.load(this.#lab.host.files, this.changed);
      if (replaced.length === 0) this.publish();
    }
    this.remove(replaced);
  }

  #names() {
    return this.tables.map((table) => table.name);
  }
}
