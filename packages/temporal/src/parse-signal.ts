// Anyone in the namespace can signal a run, and a history keeps every signal, so bad ones are ignored.
import type { Message, Piece } from './protocol.ts';

/** Drops the pieces. A person's input is checked, and a worker's is trusted. */
export function parseMessage(signal: unknown): Message | undefined {
  const { id, stint, input, queue } = fieldsOf(signal);
  const isValid =
    typeof stint === 'number' ? typeof queue === 'string' || typeof input === 'object' : isRequest(input);
  return typeof id === 'string' && isValid ? ({ id, stint, input, queue } as Message) : undefined;
}

export function parsePieces(signal: unknown): Piece[] {
  const { pieces } = fieldsOf(signal);
  return Array.isArray(pieces) ? pieces.filter(isPiece) : [];
}

function isRequest(input: unknown): boolean {
  const { type, text, reason, limits, allowHosts = [], first } = fieldsOf(input);
  if (type === 'send' || type === 'answer') return typeof fieldsOf(text).digest === 'string';
  if (type === 'pause' || type === 'cancel')
    return typeof fieldsOf(reason).code === 'string' && typeof fieldsOf(reason).message === 'string';
  return (
    type === 'resume' &&
    first === undefined &&
    Object.values(fieldsOf(limits)).every((at) => typeof at === 'number') &&
    Array.isArray(allowHosts) &&
    allowHosts.every((host) => typeof host === 'string')
  );
}

function isPiece(piece: unknown): piece is Piece {
  const { digest, index, count, text } = fieldsOf(piece);
  return typeof digest === 'string' && typeof text === 'string' && [index, count].every(Number.isInteger);
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return Object(value) as Record<string, unknown>;
}
