import * as M from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Team() {
  const [members, setMembers] = useState([]);
  const [draft, setDraft] = useState();
  const [saved, setSaved] = useState(false);
  const edit = (field) => (event) => setDraft({ ...draft, [field]: event.target.value });
  async function save() {
    const response = await fetch("/echo", { method: "POST", body: JSON.stringify(draft) });
    setMembers([...members, await response.json()]);
    setDraft();
    setSaved(true);
  }
  return (
    <>
      <M.Button onClick={() => setDraft({ name: "", role: "Viewer" })}>Add member</M.Button>
      <M.List>
        {members.map(({ name, role }) => (
          <M.ListItem key={name}>{`${name} is an ${role}`}</M.ListItem>
        ))}
      </M.List>
      <M.Dialog open={!!draft} onClose={() => setDraft()}>
        <M.DialogTitle>New member</M.DialogTitle>
        <M.DialogContent>
          <M.TextField label="Name" margin="normal" fullWidth value={draft?.name ?? ""} onChange={edit("name")} />
          <M.TextField label="Role" margin="normal" fullWidth select value={draft?.role ?? "Viewer"} onChange={edit("role")}>
            <M.MenuItem value="Viewer">Viewer</M.MenuItem>
            <M.MenuItem value="Editor">Editor</M.MenuItem>
          </M.TextField>
        </M.DialogContent>
        <M.DialogActions>
          <M.Button onClick={save}>Save</M.Button>
        </M.DialogActions>
      </M.Dialog>
      <M.Snackbar open={saved} autoHideDuration={4000} onClose={() => setSaved(false)} message="Member added" />
    </>
  );
}

createRoot(document.querySelector("#app")).render(<Team />);
