export { checkDocument, readDocument } from './check-document.ts';
export { compile, type Validator } from './compile.ts';
export { formatDiagnostic, quote, type Diagnostic, type Rejected } from './diagnostic.ts';
export { codeOf, FareroError, messageOf, type FailureStatus } from './error.ts';
export { nearest, suggest } from './nearest.ts';
export { own } from './own.ts';
export { parseDocument, type JsonDocument } from './parse-document.ts';
export { toPointer, type JsonPath } from './pointer.ts';
export { countCharacters, decodeText } from './text.ts';
