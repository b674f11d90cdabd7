// Calls that do the work of several, since a round trip costs more than most of them do.
import type { Aim, Approach, Pace, ReadAhead, SettledWithPage } from "../../generated/protocol";
import { anchorOf } from "./anchor";
import { CallError } from "./failure";
import { field, fieldFor } from "./fields";
import { elementOf, isPresent, lend } from "./ids";
import { aim } from "./pointer";
import { begin, settle } from "./settle";
import { snapshot } from "./snapshot";
import { hasChanged } from "./watch";

export async function approach(id: number, how: Approach): Promise<Aim> {
  if (how.ifUnchanged && hasChanged()) throw new CallError("pageChanged", "the page has changed");
  // What wraps a field may be a whole row, whose middle is not the field.
  const target = how.asField ? lend(fieldFor(elementOf(id))) : id;
  const aimed = await aim(target, how.enabled, () => begin(null));
  const anchor = how.withAnchor && !aimed.obstacle ? anchorOf(elementOf(id), how.asField ? "field" : "pointer") : undefined;
  const begun = how.begin !== undefined && !aimed.obstacle && !aimed.scrolled;
  if (begun) begin(how.begin === "guarded" ? target : null);
  return { ...aimed, begun, anchor, field: how.asField ? field(target) : undefined };
}

/** What would be asked for next comes along: the field, and the snapshot unless there was work to wait for. */
export async function settleAndRead(pace: Pace, next: ReadAhead): Promise<SettledWithPage> {
  const settled = await settle(pace);
  if (!next.reading || settled.timedOut || settled.idle) return settled;
  return {
    ...settled,
    field: isPresent(next.field) ? field(next.field) : undefined,
    snapshot: settled.busy ? undefined : snapshot(next.have, next.reading, true),
  };
}
