import { findHits, type Hit } from './hit.ts';

// A header counts only with a body soon after it: code that handles keys names the header too.
const PRIVATE_KEY =
  /-{5}BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-{5}(?:(?!-{5})[^]){0,300}?[A-Za-z\d+/]{40}[^-]{0,16000}/g;

export function findPrivateKeys(text: string): Hit[] {
  return findHits('private-key', text, PRIVATE_KEY);
}
