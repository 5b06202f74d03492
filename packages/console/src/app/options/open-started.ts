import { useLocation, useNavigate } from 'react-router';
import type { Output } from '../api.ts';

/** Goes to the page of a run that has just started, and takes the start's warnings along. */
export function useOpenStarted(): (started: Output<'start'>) => void {
  const navigate = useNavigate();
  return ({ id, warnings }) => void navigate(`/runs/${id}`, { state: { warnings } });
}

export function useStartWarnings(): string[] | undefined {
  return (useLocation().state as { warnings?: string[] } | null)?.warnings;
}
