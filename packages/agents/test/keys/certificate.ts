import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

/** Makes an authority in `folder`, and a certificate from it for these hosts. Returns their files. */
export async function makeCertificate(folder, hosts) {
  const [authority, authorityKey, cert, key] = ['ca', 'ca-key', 'cert', 'key'].map((name) =>
    path.join(folder, `${name}.pem`),
  );
  const make = (...args) =>
    promisify(execFile)('openssl', [
      'req',
      '-x509',
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:P-256',
      '-nodes',
      ...args,
    ]);
  await make('-keyout', authorityKey, '-out', authority, '-subj', '/CN=Test authority');
  await make(
    ...['-keyout', key, '-out', cert, '-subj', `/CN=${hosts[0]}`, '-CA', authority, '-CAkey', authorityKey],
    ...['-addext', `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`],
    ...['-addext', 'basicConstraints=CA:FALSE'],
  );
  return { authority, cert, key };
}
