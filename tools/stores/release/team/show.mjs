// Prints the region and the key's length, since the key itself would be redacted.
import { readFileSync } from 'node:fs';

const { credentials } = JSON.parse(readFileSync(0, 'utf8'));
console.log(process.argv[2], credentials.apiKey.length);
