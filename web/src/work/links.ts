// A link's fragment is `v1=` and then JSON, compressed with gzip, in base64url. The checksum of gzip
// shows up any damage.

export interface Shared {
  name: string;
  program: string;
  query: string;
}

const MAX_BYTES = 4 << 20;
const DAMAGED =
  'This link is damaged, and was probably cut short when it was copied. Ask for it again.';
const NEWER = 'This link was made by a newer playground than this one, which cannot read it.';

/** Gives up at the limit, since a short link can unpack to gigabytes. */
async function pour(
  bytes: BlobPart,
  through: CompressionStream | DecompressionStream,
): Promise<Uint8Array> {
  const reader = new Blob([bytes]).stream().pipeThrough(through).getReader();
  const chunks = [];
  for (let size = 0; size <= MAX_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    size += value.length;
  }
  throw new RangeError('This program is too large for a link.');
}

export async function toFragment(shared: Shared): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify(shared));
  if (json.length > MAX_BYTES)
    throw new RangeError('This program is too large for a link. Save it, and send the file.');
  const bytes = await pour(json, new CompressionStream('gzip'));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#v1=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** Throws an error whose message is for the user. */
export async function fromFragment(fragment: string): Promise<Shared> {
  // Mail programs escape the `=`, and leave a sentence's punctuation on the end.
  const [, version, body = ''] = /^#v(\d+)(?:=|%3D)([\w-]*)[.,;:!?)\]]*$/i.exec(fragment) ?? [];
  if (Number(/^#v(\d+)=/.exec(fragment)?.[1]) > 1) throw new Error(NEWER);
  if (version !== '1') throw new Error(DAMAGED);
  try {
    const bytes = Uint8Array.from(atob(body.replaceAll('-', '+').replaceAll('_', '/')), (byte) =>
      byte.charCodeAt(0),
    );
    const json = new TextDecoder().decode(await pour(bytes, new DecompressionStream('gzip')));
    const { name, program, query } = JSON.parse(json) as Record<string, unknown>;
    if (typeof name === 'string' && typeof program === 'string' && typeof query === 'string') {
      return { name, program: program.replace(/\r\n?/g, '\n'), query };
    }
  } catch (cause) {
    throw cause instanceof RangeError ? cause : new Error(DAMAGED, { cause });
  }
  throw new Error(DAMAGED);
}
