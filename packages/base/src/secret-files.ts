const SECRET_FILE = /^(\.env(\..+)?|\.envrc|\.netrc|\.git-credentials|\.pypirc|id_(rsa|dsa|ecdsa|ed25519))$/i;
const SAMPLE = /\.(example|sample|template|dist|defaults|schema)$/i;

/** Whether a file's name, without its folder, is of a kind that usually holds secrets. */
export function isSecretFileName(name: string): boolean {
  return SECRET_FILE.test(name) && !SAMPLE.test(name);
}
