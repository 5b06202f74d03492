/** A row with its JSON columns parsed, and its NULL columns left out. */
export function decodeRow(row: object, jsonColumns: readonly string[]): object {
  const columns: [string, unknown][] = Object.entries(row);
  return Object.fromEntries(
    columns
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, jsonColumns.includes(name) ? JSON.parse(value as string) : value]),
  );
}
