/** A text this long is taken for work, and not for a remark such as "I'll look at the diff." */
export const SUBSTANTIAL_LENGTH = 200;

/** Each pattern here and in `NARRATION` matches one sentence, in lower case. */
const SIGN_OFFS = [
  /^(ok|okay|thanks|thank you|all set|that's all|that is all)$/,
  /^(ok, )?(all |i'm |i am |i have |i've )?(done|finished|submitted)( now)?$/,
  /^((the|my) )?((task|work|review|report|result|verdict) (is |has been )?)?(done|finished|completed?|submitted)$/,
];
const NARRATION = [
  /^((now|first|next|then|ok|okay),? )?(i'll|i will|i'm going to|i am going to|i need to|let me|let's) /,
  /^(now )?(look|read|check|runn|work|start|review|search|inspect|test|build|wait|submitt)ing\b[^,]*$/,
];

const POINTER_BACK = /\b(above|(previous|earlier|prior|last) (message|reply|response))\b/i;
/** A longer text that says "above" is taken to mean a part of itself. */
const MAX_POINTER_BACK_LENGTH = 5 * SUBSTANTIAL_LENGTH;

/**
 * Picks the report from an agent's messages, oldest first. It is the last message, together with earlier work that
 * the last one merely signs off. Remarks in between are kept, since they may correct that work.
 */
export function composeReport(messages: readonly string[]): string {
  const said = messages.filter((message) => message.trim() !== '');
  const last = said.at(-1) ?? '';
  let start = said.length - 1;
  let kept = isMadeOf(last, SIGN_OFFS) || pointsBack(last) ? 0 : last.length;
  for (let index = start - 1; index >= 0; index--) {
    const message = said[index] ?? '';
    if (!isSignedOff(message, kept)) continue;
    start = index;
    kept += message.length;
  }
  return said.slice(start).join('\n\n');
}

/** Whether `message` belongs in the report, because the `kept` characters after it are too few to replace it. */
function isSignedOff(message: string, kept: number): boolean {
  const isSubstantial = message.length >= SUBSTANTIAL_LENGTH;
  if (isSubstantial && message.length >= 2 * kept) return true;
  const outweighs = isSubstantial ? kept < SUBSTANTIAL_LENGTH : kept === 0;
  return outweighs && !isRemark(message);
}

/** Whether a message needs an earlier one, as "The findings are above." does. */
export function pointsBack(message: string): boolean {
  return message.length < MAX_POINTER_BACK_LENGTH && POINTER_BACK.test(message);
}

/** Whether a message only says what the agent is about to do, or that it is done. */
export function isRemark(message: string): boolean {
  return isMadeOf(message, [...NARRATION, ...SIGN_OFFS]);
}

/** Whether each sentence is one of `forms`. A long text is taken to say more than that. */
function isMadeOf(message: string, forms: readonly RegExp[]): boolean {
  if (message.length >= 2 * SUBSTANTIAL_LENGTH) return false;
  return message
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll('*', '')
    .split(/[.!:;…](?=[\s.!]|$)|\n/)
    .map((sentence) => sentence.trim())
    .every((sentence) => sentence === '' || forms.some((form) => form.test(sentence)));
}
