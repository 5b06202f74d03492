/** A row with its JSON columns parsed, and its NULL columns left out. */
export function decodeRow(row: object, jsonColumns: readonly string[]): object {
  const decoded: Record<string, unknown> = {};
  for (const name in row) {
    const value: unknown = row[name as keyof object];
    if (value !== null) decoded[name] = jsonColumns.includes(name) ? JSON.parse(value as string) : value;
  }
  return decoded;
}
