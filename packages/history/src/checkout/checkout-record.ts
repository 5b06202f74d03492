import path from 'node:path';
import { CheckoutRecord } from '@farero/sandbox';
import { runFolder, type Home } from '@farero/store';
import type { Plan } from '@farero/workflows';

export function recordFolder(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'checkout');
}

export function recordOf(home: Home, run: string, { workspace }: Plan): CheckoutRecord {
  return new CheckoutRecord(recordFolder(home, run), workspace);
}

export function isSandboxed({ roles }: Plan): boolean {
  return roles[0].enforcement === 'os';
}
