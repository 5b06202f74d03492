import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { listen } from '../../../testing/listen.ts';

/** A server of fixed files, which is all that any of these registries has to be. */
export async function openRegistry() {
  const files = new Map();
  const { url, requests } = await listen((request, response) => {
    const { body, type } = files.get(request.url) ?? { type: 'text/plain' };
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': type }).end(body);
  });
  const serve = (path, body, type = 'application/octet-stream') => files.set(path, { body, type });
  return { url, requests, serve };
}

// Node has no writer of zip files, and building the project needs Python anyway.
const ARCHIVER = `
import io, json, sys, tarfile, zipfile
files, out = json.load(sys.stdin), io.BytesIO()
if sys.argv[1] == 'zip':
    with zipfile.ZipFile(out, 'w') as archive:
        for name, text in files.items():
            archive.writestr(name, text)
else:
    with tarfile.open(fileobj=out, mode='w:gz') as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
sys.stdout.buffer.write(out.getvalue())
`;

/** `format` is `zip` or `tgz`. */
export const archive = (format, files) =>
  execFileSync('python3', ['-c', ARCHIVER, format], { input: JSON.stringify(files) });

export const digest = (algorithm, bytes, encoding: 'hex' | 'base64' = 'hex') =>
  createHash(algorithm).update(bytes).digest(encoding);
