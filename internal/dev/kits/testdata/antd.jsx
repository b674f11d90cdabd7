import * as A from "antd";
import { createRoot } from "react-dom/client";

const items = ["One", "Two", "Three"].map((label) => ({ key: label, label, title: label, value: label, children: undefined }));
const rows = ["Ada", "Bo", "Cy"].map((name) => ({ key: name, name }));
const fields = {
  Name: <A.Input allowClear defaultValue="x" />,
  Password: <A.Input.Password />,
  Search: <A.Input.Search />,
  Bio: <A.Input.TextArea />,
  Age: <A.InputNumber />,
  Role: <A.Select options={items} />,
  Tags: <A.Select mode="multiple" options={items} />,
  City: <A.AutoComplete options={items} />,
  Path: <A.Cascader options={items} />,
  Born: <A.DatePicker />,
  Stay: <A.DatePicker.RangePicker />,
  Time: <A.TimePicker />,
  Active: <A.Switch />,
  Volume: <A.Slider />,
  Stars: <A.Rate />,
  Code: <A.Input.OTP />,
};

createRoot(document.querySelector("#app")).render(
  <>
    <A.Menu mode="inline" items={items} />
    <A.Breadcrumb items={items.map((item) => ({ ...item, href: "#" }))} />
    <A.Form>
      {Object.entries(fields).map(([label, field], i) => (
        <A.Form.Item key={label} label={label} name={label} required={i % 2 === 0}>
          {field}
        </A.Form.Item>
      ))}
      <A.Checkbox.Group options={items} />
      <A.Radio.Group options={items} />
      <A.Radio.Group options={items} optionType="button" />
      <A.Segmented options={items} />
      <A.Upload>
        <A.Button>Attach</A.Button>
      </A.Upload>
      <A.Button type="primary" loading>
        Saving
      </A.Button>
      <A.Button disabled>Locked</A.Button>
      <A.Button href="#">Docs</A.Button>
    </A.Form>
    <A.Tabs items={items} type="editable-card" />
    <A.Collapse items={items} />
    <A.Tree checkable treeData={items} />
    <A.Alert title="Saved" closable />
    <A.Table
      rowSelection={{}}
      dataSource={rows}
      columns={[{ title: "Name", dataIndex: "name", sorter: true, filters: [] }, { render: () => <A.Button>Edit</A.Button> }]}
    />
    <A.Pagination total={90} showSizeChanger showQuickJumper />
    <A.Transfer dataSource={items} render={(item) => item.title} showSearch />
    <A.Typography.Text copyable editable>
      Last of all
    </A.Typography.Text>
  </>,
);
