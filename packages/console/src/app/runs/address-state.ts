import { useSearchParams } from 'react-router';

type Values = Record<string, string | undefined>;

/** State that lives in the address, so that it survives a reload and the Back button. */
export function useAddressState(): [Values, (change: Values) => void] {
  const [params, setParams] = useSearchParams();
  const values = Object.fromEntries(params);
  const update = (change: Values): void => {
    const kept = Object.entries({ ...values, ...change }).filter(([, value]) => value) as [string, string][];
    setParams(kept, { replace: true });
  };
  return [values, update];
}
