import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type * as z from 'zod';
import type { Procedures } from '../server/procedures.ts';

type Name = keyof Procedures;
export type Input<N extends Name> = z.infer<Procedures[N]['input']>;
export type Output<N extends Name> = Awaited<ReturnType<Procedures[N]['call']>>;

export class ApiError extends Error {
  readonly hint: string | undefined;

  constructor({ message, hint }: { message: string; hint?: string }) {
    super(message);
    this.hint = hint;
  }
}

/** Calls a procedure of the server. The URL is relative, so it keeps the token that is in the page's path. */
export async function call<N extends Name>(
  name: N,
  input: Input<N>,
  signal?: AbortSignal,
): Promise<Output<N>> {
  const response = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(input), signal }).catch(
    () => undefined,
  );
  if (response === undefined || response.status === 401) {
    const hint = 'Runs are not affected. Start farero ui again, and open the new address.';
    throw new ApiError({ message: 'The console has stopped.', hint });
  }
  const { result, error } = (await response.json()) as { result: Output<N>; error?: ApiError };
  if (error) throw new ApiError(error);
  return result;
}

export function useRead<N extends Name>(
  name: N,
  input: Input<N>,
  options?: Partial<UseQueryOptions<Output<N>>>,
): UseQueryResult<Output<N>> {
  // The signal cancels abandoned reads, which would otherwise use up the browser's six connections.
  return useQuery({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal),
    ...options,
  });
}

/** Every query is refetched after a change, since one choice can affect any role or template. */
export function useChange<N extends Name>(name: N): UseMutationResult<Output<N>, Error, Input<N>> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: Input<N>) => call(name, input),
    onSuccess: () => void client.invalidateQueries(),
  });
}
