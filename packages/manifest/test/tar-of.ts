import { Header, Pax } from 'tar';

/** An uncompressed tar of exactly these entries, however wrong they are: `{ path, text?, type?, linkpath?, size? }`. */
export function tarOf(entries) {
  const blocks = entries.flatMap(({ text = '', ...fields }) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(text)];
    const needsPax = new Header({ type: 'File', mode: 0o644, size: body.length, ...fields }).encode(header);
    const pax = needsPax ? [new Pax({ path: fields.path }).encode()] : [];
    return [...pax, header, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
