import * as kit from "./node_modules/ckeditor5/dist/browser/ckeditor5.js";

const plugins = "Essentials Paragraph Heading Bold Italic Link List TodoList Table TableToolbar BlockQuote Font FindAndReplace SourceEditing";
const toolbar =
  "undo redo | heading fontSize fontColor | bold italic link | bulletedList todoList insertTable blockQuote | findAndReplace sourceEditing";
await kit.ClassicEditor.create(document.getElementById("editor"), {
  licenseKey: "GPL",
  plugins: plugins.split(" ").map((name) => kit[name]),
  toolbar: toolbar.split(" "),
  menuBar: { isVisible: true },
  table: { contentToolbar: ["tableColumn", "tableRow"] },
});
