import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../api.ts';
import { shortDigest } from '../format.ts';
import { Badge } from '../parts/badges.tsx';
import { Picker } from '../parts/controls.tsx';
import { PageHead } from '../parts/layout.tsx';
import { Loaded, NoPackages, Notice } from '../parts/states.tsx';
import { Configuration } from './configuration.tsx';
import { Keys } from './keys.tsx';
import { ReviewCard } from './review.tsx';

export function PackagesPage(): ReactNode {
  const { '*': wanted } = useParams();
  return (
    <>
      <PageHead title="Packages">What each may do, its configuration, and its keys.</PageHead>
      <Loaded query={useRead('packages', {})}>
        {(packages) => {
          const current = packages.find(({ name }) => name === wanted) ?? packages[0];
          if (current === undefined) return <NoPackages title="No packages yet" />;
          const items = packages.map(({ name, version, digest, enabled, pinnedBy }) => {
            const badge = enabled ? pinnedBy && <Badge>pinned</Badge> : <Badge tone="warn">disabled</Badge>;
            return { name, title: name, note: version ?? shortDigest(digest), badge };
          });
          const { name, digest, problem } = current;
          return (
            <Picker label="Packages" base="/packages" current={name} items={items}>
              {problem ? (
                <Notice tone="warn" message={problem.message} hint={problem.hint} />
              ) : (
                <div key={digest} className="stack">
                  <ReviewCard name={name} digest={digest} />
                  <Configuration name={name} />
                  <Keys name={name} />
                </div>
              )}
            </Picker>
          );
        }}
      </Loaded>
    </>
  );
}
