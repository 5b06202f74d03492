// A record of `git ls-files -v --stage` is "TAG MODE ID STAGE", a tab and the path.

export function pathOfRecord(record: string): string {
  return record.slice(record.indexOf('\t') + 1);
}

export function idOfRecord(record: string): string {
  return record.split(' ', 3)[2] ?? '';
}
