export { assertNever } from './assert-never.ts';
export { setAwakeTimeout } from './awake-timeout.ts';
export { describeBase, type BaseReason } from './base-reason.ts';
export { checkDocument, MAX_DIAGNOSTICS, readDocument } from './check-document.ts';
export * from './collections.ts';
export { compile, type Validator } from './compile.ts';
export { formatDiagnostic, quote, type Diagnostic, type Rejected } from './diagnostic.ts';
export type { ErrorCode } from './error-code.ts';
export { codeOf, FareroError, hasCode, isRefusal, messageOf } from './error.ts';
export {
  ANY_HOST,
  checkHostEntry,
  checkHosts,
  hostOfUrl,
  isLoopback,
  parseHostRule,
  type HostRule,
} from './host-rule.ts';
export { isWithin } from './is-within.ts';
export { formsOf, Masker } from './masker.ts';
export { nearest, suggest } from './nearest.ts';
export { own } from './own.ts';
export { CUT_MARK, headOf, pageOf, tailOf } from './page.ts';
export { parseDocument, type JsonDocument } from './parse-document.ts';
export { toPointer, type JsonPath } from './pointer.ts';
export { indentedJson } from './indented-json.ts';
export { printable, printableJson, printableLine, spell } from './printable.ts';
export { replaceFile, unwritable } from './replace-file.ts';
export { isPlainSetting, MIN_SECRET_LENGTH, secretsIn } from './secret-variables.ts';
export { isSecretFileName } from './secret-files.ts';
export { makeTemporaryFolder, SYSTEM_PATH, temporaryPath } from './temporary-path.ts';
export { countCharacters, decodeText } from './text.ts';
export {
  itemsWithin,
  jsonBytes,
  MAX_REQUEST_VALUES,
  MAX_RESULT_BYTES,
  pageWithin,
  roomBeside,
} from './tool-result.ts';
export { shellWord } from './shell-word.ts';
export { shortNames } from './short-names.ts';
export { engineVersion } from './version.ts';
export { waitAtMost } from './wait-at-most.ts';
export { elapsed, figure, nameSome, plural, shortDigest, utcMinute } from './words.ts';
export { withoutSecrets } from './without-secrets.ts';
