import { printParseErrorCode, type ParseErrorCode } from 'jsonc-parser';
import { quote } from './diagnostic.ts';

interface Explanation {
  message: string;
  fix: string;
}

/** Says why the parser stopped at `token`. `before` is the text that leads up to it. */
export function explainSyntaxError(error: ParseErrorCode, token: string, before: string): Explanation {
  const found = token === '' ? 'the end of the file' : quote(token);
  const expected = (what: string, fix: string): Explanation => ({
    message: `Expected ${what}, but found ${found}.`,
    fix,
  });

  if (token === '' && before.trim() === '') {
    return { message: 'The file is empty.', fix: 'Write a JSON object in it.' };
  }
  if (/^[}\]]$/.test(token) && before.trimEnd().endsWith(',')) {
    return { message: `JSON allows no comma before ${token}.`, fix: 'Remove the trailing comma.' };
  }
  // eslint-disable-next-line @typescript-eslint/switch-exhaustiveness-check -- The default is for any stray symbol.
  switch (printParseErrorCode(error)) {
    case 'InvalidCommentToken':
      return { message: 'This file is strict JSON, which has no comments.', fix: 'Remove the comment.' };
    case 'UnexpectedEndOfComment':
      return { message: 'A comment is never closed.', fix: 'End it with */.' };
    case 'UnexpectedEndOfString':
    case 'InvalidCharacter':
      return {
        message: 'A string is not closed on its line, or holds a control character.',
        fix: 'Close it with a double quote. Write a line break as \\n and a tab as \\t.',
      };
    case 'InvalidEscapeCharacter':
    case 'InvalidUnicode':
      return { message: 'A string has an invalid escape.', fix: 'Write a backslash as \\\\.' };
    case 'InvalidNumberFormat':
    case 'UnexpectedEndOfNumber':
      return expected('a number', 'Write it like 12 or 0.5.');
    case 'CommaExpected':
      return expected('a comma', 'Add a comma after the value before it.');
    case 'ColonExpected':
      return expected('a colon', 'Add a colon after the key.');
    case 'CloseBraceExpected':
      return expected('}', 'Close the object.');
    case 'CloseBracketExpected':
      return expected(']', 'Close the list.');
    case 'EndOfFileExpected':
      return expected('the end of the file', 'Remove what follows the document, or the extra bracket.');
    case 'PropertyNameExpected':
      return expected('a key', 'Put keys in straight double quotes.');
    case 'ValueExpected':
      return expected('a value', 'Add the value.');
    default:
      return explainStrayText(token);
  }
}

function explainStrayText(token: string): Explanation {
  if (token.startsWith('```')) {
    return { message: 'A Markdown code fence is not JSON.', fix: 'Remove the lines that start with ```.' };
  }
  if (/^(NaN|Infinity|undefined|None|True|False)$/.test(token)) {
    return { message: `JSON has no ${token}.`, fix: 'Write a number, true, false or null.' };
  }
  const invisible = /^[\p{Z}\p{C}]/u.exec(token)?.[0].codePointAt(0);
  if (invisible === undefined) {
    return { message: `${quote(token)} is not JSON.`, fix: 'Put keys and text in straight double quotes.' };
  }
  const name = `U+${invisible.toString(16).toUpperCase().padStart(4, '0')}`;
  return { message: `The invisible character ${name} is not JSON.`, fix: 'Retype it as a plain space.' };
}
