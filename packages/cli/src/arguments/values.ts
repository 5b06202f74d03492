import { InvalidArgumentError } from '@commander-js/extra-typings';

export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 0 or more.');
}

export function dollars(text: string): number {
  const amount = Number(text);
  if (/^\d*\.?\d+$/.test(text) && amount > 0 && Number.isFinite(amount)) return amount;
  throw new InvalidArgumentError('Give an amount in US dollars, above 0, such as 5 or 0.50.');
}

export function each(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function settings(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [key, value] = split(text, earlier, 'Write it as KEY=VALUE.');
  return { ...earlier, [key]: value };
}

export function modelLists(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const form = 'Write it as ROLE=MODEL[,MODEL], such as reviewer=opus:high,sonnet.';
  const [role, list] = split(text, earlier, form);
  const models = list.split(',').map((model) => model.trim());
  if (models.includes('')) throw new InvalidArgumentError(form);
  return { ...earlier, [role]: models };
}

function split(text: string, earlier: object, form: string): [name: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError(form);
  const name = text.slice(0, equals);
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice. Keep one.`);
  return [name, text.slice(equals + 1)];
}
