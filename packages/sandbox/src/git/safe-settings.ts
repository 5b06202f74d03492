import type { GitSetting } from './settings.ts';

/** How files are compared and who commits. No credential, helper, signing key, hook or rewritten address. */
const SAFE_KEYS = [
  '(user|author|committer)\\.(name|email)',
  'core\\.(autocrlf|eol|safecrlf|ignorecase|precomposeunicode|quotepath|whitespace|abbrev)',
  'init\\.defaultbranch',
  'safe\\.directory',
  'filter\\..*\\.(clean|smudge|process|required)',
  'diff\\.(algorithm|renames|renamelimit|.*\\.(textconv|xfuncname|wordregex|binary))',
  'merge\\.(conflictstyle|renames)',
  'branch\\..*\\.(remote|merge)',
  'remote\\..*\\.(url|fetch)',
  'submodule\\.(.*\\.)?(url|active|ignore)',
];

/** How one git directory is laid out. These would be wrong for a clone of it. */
const LAYOUT_KEYS = [
  'core\\.(repositoryformatversion|bare|worktree|filemode|symlinks|sparsecheckout|sparsecheckoutcone)',
  'core\\.(checkstat|trustctime)',
  'extensions\\..*',
  'index\\.sparse',
  'remote\\..*\\.(promisor|partialclonefilter)',
];

const SAFE = new RegExp(`^(${SAFE_KEYS.join('|')})$`);
const LAYOUT = new RegExp(`^(${LAYOUT_KEYS.join('|')})$`);

/** A git settings file with only the settings that an agent may see. */
export function safeSettingsText(settings: GitSetting[], { layout }: { layout: boolean }): string {
  return settings
    .filter(({ key }) => SAFE.test(key) || (layout && LAYOUT.test(key)))
    .map(({ key, value }) => settingText(key, withoutLogin(value)))
    .join('');
}

/** Whether a settings file could give away a login, where it cannot be replaced by a safe copy. */
export function holdsCredentials(settings: GitSetting[]): boolean {
  return settings.some(
    ({ key, value }) =>
      /(header|token|secret|pass(word)?)$/.test(key) || withoutLogin(`${key} ${value}`) !== `${key} ${value}`,
  );
}

export function settingText(key: string, value: string): string {
  const [, section = '', subsection, name = ''] = /^([^.]*)\.(?:(.*)\.)?([^.]*)$/.exec(key) ?? [];
  const heading = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return `[${heading}]\n\t${name} = ${quoted(value)}\n`;
}

/** Removes the logins from addresses. The user of an ssh address is no secret, and stays. */
function withoutLogin(text: string): string {
  return text
    .replace(/(https?:\/\/)(?:\S*@)?([^\s?]*)\S*/gi, '$1$2')
    .replace(/(:\/\/[^\s:/@]*):\S*@/g, '$1@');
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
