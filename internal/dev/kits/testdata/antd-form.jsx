import * as A from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Team() {
  const [members, setMembers] = useState([]);
  const [open, setOpen] = useState(false);
  const [form] = A.Form.useForm();
  const [messages, messageHolder] = A.message.useMessage();
  async function save(draft) {
    const response = await fetch("/echo", { method: "POST", body: JSON.stringify(draft) });
    setMembers([...members, await response.json()]);
    setOpen(false);
    messages.success("Member added");
  }
  return (
    <>
      {messageHolder}
      <A.Button onClick={() => setOpen(true)}>Add member</A.Button>
      {members.map(({ name, role }) => (
        <p key={name}>{`${name} is an ${role}`}</p>
      ))}
      <A.Modal title="New member" open={open} okText="Save" onOk={form.submit} onCancel={() => setOpen(false)}>
        <A.Form form={form} onFinish={save} initialValues={{ role: "Viewer" }}>
          <A.Form.Item name="name" label="Name" rules={[{ required: true, message: "Give a name" }]}>
            <A.Input />
          </A.Form.Item>
          <A.Form.Item name="role" label="Role">
            <A.Select virtual={false} options={[{ value: "Viewer" }, { value: "Editor" }]} />
          </A.Form.Item>
        </A.Form>
      </A.Modal>
    </>
  );
}

createRoot(document.querySelector("#app")).render(<Team />);
