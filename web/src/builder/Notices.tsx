// The builder's notices about the stored pipeline and about the user's token.

import { useMe } from "../api/queries";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { OffNotice } from "./Stopping";
import type { Saving } from "./saving";
import type { Stored } from "./stored";

export function Notices({ saving, compare }: { saving: Saving; compare: (theirs: Stored) => void }) {
  const { stored, isDeleted, isEnabled, newer } = saving;
  const { me, canWrite } = useMe();
  return (
    <>
      {me && !canWrite && (
        <Notice>
          Your token cannot change pipelines, so nothing that you edit here can be saved or run.
        </Notice>
      )}
      {stored && isEnabled === false && <OffNotice name={stored.name} />}
      {isDeleted && (
        <Notice status="failed" role="alert">
          This pipeline was deleted elsewhere. Save creates it again.
        </Notice>
      )}
      {newer && (
        <Notice status="waiting" role="alert">
          <div className="row">
            <span className="grow">Version {newer.version} was saved elsewhere, after you opened this.</span>
            <Button onClick={() => compare(newer)}>Compare</Button>
          </div>
        </Notice>
      )}
    </>
  );
}
