import { existsSync } from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';

/** A shorter value is a switch or a count, and would be found in any text. */
export const MIN_SECRET_LENGTH = 8;
/** A longer value made of words could be a passphrase, unless the variable's name marks it as a setting. */
const MAX_PLAIN_WORDS_LENGTH = 16;

const SECRET_NAME =
  /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|WEBHOOK|_PWD$|(^|_)(PAT|PASS|PIN|AUTH|HEADERS|SIG|SIGNATURE)(_|$)/i;
const SETTING_NAME =
  /(^|_)(REGION|LOCATION|PROJECT|PROJECT_ID|PROFILE|MODEL|NAME|USER|EMAIL|HOST|VERSION|MECHANISM|OPTIONS|OPTS|FLAGS|DIR|PATH|HOME|MS|TOKENS)$/i;
/** As in `us-central1`, `Ada` or `20250514`. */
const WORD = /^([A-Z]?[a-z]{0,15}\d{0,2}|[A-Z]{1,15}|\d{1,8}|\d{1,3}[a-z])$/;
/** A proxy's address may have no scheme. */
const LOGIN = /(?:^|:\/\/)([^\s/]+)@/g;
const PARAMETER = /[?&]([\w-]+)=([^\s&#]+)/g;
const ADDRESS = /^[a-z][a-z\d+.-]*:\/\/\S+$/i;

/** Whether a value is plainly a setting, such as `production` for STAGE. Masking it would damage ordinary text. */
export function isPlainSetting(name: string, value: string): boolean {
  if (SECRET_NAME.test(name)) return false;
  return (
    value.length < MIN_SECRET_LENGTH || isShortWords(value) || (path.isAbsolute(value) && existsSync(value))
  );
}

/** The secrets in a variable: its whole value, or the logins in the addresses that it holds. */
export function secretsIn(name: string, value: string, isPassed: boolean): string[] {
  const parts = [...loginsIn(value), ...parametersIn(value)].flatMap((part) => [part, unescape(part)]);
  return isSecret(name, value, isPassed) ? [value, ...parts] : parts;
}

/** Masking a region or a project's name would damage reports and briefs, so what is plainly no secret stays. */
function isSecret(name: string, value: string, isPassed: boolean): boolean {
  const isNamedSecret = SECRET_NAME.test(name);
  if (value.length < MIN_SECRET_LENGTH || !(isNamedSecret || isPassed)) return false;
  if (value.split(path.delimiter).some((file) => path.isAbsolute(file) && existsSync(file))) return false;
  if (SETTING_NAME.test(name) && isWords(value)) return false;
  return isNamedSecret || !(isShortWords(value) || (ADDRESS.test(value) && URL.canParse(value)));
}

/** A password such as `postgres` is masked only after its user's name. A name alone may be a token. */
function loginsIn(value: string): string[] {
  return [...value.matchAll(LOGIN)].flatMap(([match, login = '']) => {
    const colon = login.indexOf(':');
    if (colon === -1) return match.startsWith('://') && standsOut(login) ? [login] : [];
    return [login, ...[login.slice(0, colon), login.slice(colon + 1)].filter(standsOut)];
  });
}

function parametersIn(value: string): string[] {
  return [...value.matchAll(PARAMETER)].flatMap(([, name = '', given = '']) =>
    SECRET_NAME.test(name) && standsOut(given) ? [given] : [],
  );
}

/** Whether it is unlikely to occur in honest text. */
function standsOut(text: string): boolean {
  return text.length >= MIN_SECRET_LENGTH && !/^[a-z]{1,12}$/.test(text);
}

function isShortWords(text: string): boolean {
  return text.length <= MAX_PLAIN_WORDS_LENGTH && isWords(text);
}

function isWords(text: string): boolean {
  return text.split(/[-_.,:/=@\s]/).every((word) => WORD.test(word));
}
