import { randomBytes } from 'node:crypto';
import { FareroError, quote } from '@farero/base';

const OPERATION_ID = /^[A-Za-z0-9][\w.:-]{0,127}$/;

export function newRunId(): string {
  return randomBytes(6).toString('hex');
}

export function chooseOperationId(id = `op-${randomBytes(8).toString('hex')}`): string {
  if (OPERATION_ID.test(id)) return id;
  throw new FareroError('usage', 'bad-operation-id', `${quote(id)} cannot be an operation ID.`, {
    hint: 'Use up to 128 ASCII letters, digits and . _ : -, starting with a letter or a digit.',
  });
}
