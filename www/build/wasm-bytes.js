// As much of WebAssembly's binary format as the build needs.

export const EXPORT_SECTION = 7;
export const CODE_SECTION = 10;
const HEADER_BYTES = 8;

/** Reads a module from its first section on. */
export class ModuleReader {
  at = HEADER_BYTES;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes.readUInt8(this.at++);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  /** A length, and that many bytes. */
  sizedPart() {
    const size = this.number();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  /**
   * Moves to a section's size.
   * @param {number} id
   */
  skipTo(id) {
    while (this.number() !== id) this.sizedPart();
  }
}

/**
 * @param {number} value
 * @returns {number[]}
 */
export const leb128 = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >> 7)]);

/** @param {number[]} bytes */
export const sized = (bytes) => leb128(bytes.length).concat(bytes);
