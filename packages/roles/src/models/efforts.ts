export const USUAL_EFFORTS = ['default', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** Any other word is an agent's own effort or a typo, and only the agent can tell which. */
export function isUsualEffort(effort: string): boolean {
  return USUAL_EFFORTS.includes(effort);
}
