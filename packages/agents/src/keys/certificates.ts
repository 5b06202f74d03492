import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import tls from 'node:tls';

const FILE_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'CODEX_CA_CERTIFICATE'];
/** Debian's, Red Hat's, SUSE's, and that of Alpine and macOS. */
const SYSTEM_FILES = [
  ...['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'],
  ...['/etc/ssl/ca-bundle.pem', '/etc/ssl/cert.pem'],
];

/** The certificate authorities that the agent would trust if it connected directly. Missing files are skipped. */
export async function trustedCertificates(env: Readonly<Record<string, string>>): Promise<string[]> {
  const folders = env.SSL_CERT_DIR?.split(path.delimiter) ?? [];
  const inFolders = await Promise.all(folders.map(filesIn));
  const files = [...FILE_VARIABLES.flatMap((name) => env[name] ?? []), ...inFolders.flat(), ...SYSTEM_FILES];
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  // Node can read the keychain of macOS from 22.15 on.
  const system = (tls as { getCACertificates?: (type: string) => string[] }).getCACertificates?.('system');
  return [...new Set([...tls.rootCertificates, ...(system ?? []), ...texts.filter(Boolean)])];
}

async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name));
}
