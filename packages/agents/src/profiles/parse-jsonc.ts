import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

/** JSON with comments and trailing commas. The library recovers from a fault, which would hide it. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first === undefined) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new SyntaxError(`${printParseErrorCode(first.error)} on line ${line}.`);
}
