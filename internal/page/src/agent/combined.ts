// Calls that do the work of several, since a round trip costs more than most of them do.
import { addressOf } from "./address";
import { field, fieldFor } from "./fields";
import { elementOf, lend } from "./ids";
import { aim } from "./pointer";
import { begin, settle } from "./settle";
import { snapshot } from "./snapshot";
import { hasChanged } from "./watch";

/** Mirrors page.Approach. */
interface Approach {
  enabled: boolean;
  asField: boolean;
  ifUnchanged: boolean;
  begin: "" | "guarded" | "unguarded";
}

export async function approach(id: number, how: Approach) {
  if (how.ifUnchanged && hasChanged()) return { obstacle: "changed" };
  // What wraps a field may be a whole row, whose middle is not the field.
  const target = how.asField ? lend(fieldFor(elementOf(id))) : id;
  const aimed = await aim(target, how.enabled);
  const begun = how.begin !== "" && !aimed.obstacle && !aimed.scrolled;
  if (begun) begin(how.begin === "guarded" ? target : null);
  return { ...aimed, begun, address: addressOf(elementOf(id)), field: how.asField ? field(target) : undefined };
}

/** With `have`, the snapshot that would be asked for next comes along, unless there was work to wait for. */
export async function settleAndLook(ms: number, afterFrame: boolean, have: number | null) {
  const settled = await settle(ms, afterFrame);
  return { ...settled, snapshot: have === null || settled.busy || settled.timedOut ? undefined : snapshot(have, "ahead") };
}
