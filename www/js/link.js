// A link's fragment: the version of this encoding, a dot, and a scenario's JSON as raw deflate in base64url.
import { fromUint8Array, toUint8Array } from "js-base64";
import { isRefusal, refusal } from "./errors.js";

const VERSION = 1;
const MOST_BYTES = 2 ** 20;

/** @param {string} text A fragment, or a whole link. */
export const isLink = (text) => /^([^{[][^#]*#|#)?\d+\.[^#\s{]*$/.test(text.trim());

/** @param {string} scenario */
export async function encodeLink(scenario) {
  const text = new Blob([scenario]);
  if (text.size > MOST_BYTES) {
    throw refusal("limit", "link", "This scenario is past the limit of 1 MiB for a link. Save it as a file instead.");
  }
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  return `${VERSION}.${fromUint8Array(new Uint8Array(packed), true)}`;
}

/** @param {string} link A fragment, or a whole link. */
export async function decodeLink(link) {
  const [, version, code = ""] = /(?:^|#)(\d+)\.([\w-]*)[^#]*$/.exec(link.trim()) ?? [];
  if (Number(version) > VERSION) {
    const message = `This link was made by a newer Cutoff: it has version ${version}, and this one reads ${VERSION}.`;
    throw refusal("unsupported", "link", message);
  }
  try {
    return await inflate(/** @type {Uint8Array<ArrayBuffer>} */ (toUint8Array(code)));
  } catch (thrown) {
    if (isRefusal(thrown)) throw thrown;
    throw refusal("syntax", "link", "This link is cut off or damaged. Ask for it again, and copy the whole of it.");
  }
}

/** @param {Uint8Array<ArrayBuffer>} packed */
async function inflate(packed) {
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const tooLarge = "This link holds more than the limit of 1 MiB once inflated.";
  const chunks = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    if ((size += read.value.length) > MOST_BYTES) throw refusal("limit", "link", tooLarge);
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}
