// Calls that do the work of several, since a round trip costs more than most of them do.
import { addressOf } from "./address";
import { field, fieldFor } from "./fields";
import { elementOf, isPresent, lend } from "./ids";
import { aim } from "./pointer";
import { begin, settle } from "./settle";
import { snapshot } from "./snapshot";
import type { Reading } from "./snapshot";
import { hasChanged } from "./watch";

/** Mirrors page.Approach. */
interface Approach {
  enabled: boolean;
  asField: boolean;
  ifUnchanged: boolean;
  withAddress: boolean;
  ignoresStorage: boolean;
  begin: "" | "guarded" | "unguarded";
}

export async function approach(id: number, how: Approach) {
  if (how.ifUnchanged && hasChanged()) return { obstacle: "changed" };
  // What wraps a field may be a whole row, whose middle is not the field.
  const target = how.asField ? lend(fieldFor(elementOf(id))) : id;
  const aimed = await aim(target, how.enabled);
  const begun = how.begin !== "" && !aimed.obstacle && !aimed.scrolled;
  if (begun) begin(how.begin === "guarded" ? target : null, how.ignoresStorage);
  return { ...aimed, begun, address: how.withAddress ? addressOf(elementOf(id)) : undefined, field: how.asField ? field(target) : undefined };
}

/** Mirrors page.look. */
interface Look {
  reading: Reading | "";
  have: number;
  field: number;
}

/** What would be asked for next comes along: the field, and the snapshot unless there was work to wait for. */
export async function settleAndLook(ms: number, afterFrame: boolean, look: Look) {
  const settled = await settle(ms, afterFrame);
  if (!look.reading || settled.timedOut) return settled;
  return {
    ...settled,
    field: isPresent(look.field) ? field(look.field) : undefined,
    snapshot: settled.busy && look.reading !== "glance" ? undefined : snapshot(look.have, look.reading, true),
  };
}
