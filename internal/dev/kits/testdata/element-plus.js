import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { createApp } from "vue";

const template = `
<el-menu><el-menu-item v-for="name in names" :index="name">{{ name }}</el-menu-item></el-menu>
<el-breadcrumb><el-breadcrumb-item v-for="name in names">{{ name }}</el-breadcrumb-item></el-breadcrumb>
<el-form label-width="90px">
  <el-form-item label="Name" required><el-input placeholder="Ada" /></el-form-item>
  <el-form-item label="Password"><el-input type="password" /></el-form-item>
  <el-form-item label="Bio"><el-input type="textarea" /></el-form-item>
  <el-form-item label="Age"><el-input-number /></el-form-item>
  <el-form-item label="Zone"><el-select><el-option v-for="name in names" :value="name" /></el-select></el-form-item>
  <el-form-item label="Tags"><el-select multiple filterable :model-value="['One']"><el-option v-for="name in names" :value="name" /></el-select></el-form-item>
  <el-form-item label="City"><el-autocomplete /></el-form-item>
  <el-form-item label="Path"><el-cascader /></el-form-item>
  <el-form-item label="Day"><el-date-picker /></el-form-item>
  <el-form-item label="Stay"><el-date-picker type="daterange" start-placeholder="From" end-placeholder="To" /></el-form-item>
  <el-form-item label="Time"><el-time-picker /></el-form-item>
  <el-form-item label="Live"><el-switch /></el-form-item>
  <el-form-item label="Volume"><el-slider /></el-form-item>
  <el-form-item label="Stars"><el-rate /></el-form-item>
  <el-form-item label="Colour"><el-color-picker /></el-form-item>
  <el-checkbox-group><el-checkbox v-for="name in names" :value="name">{{ name }}</el-checkbox></el-checkbox-group>
  <el-checkbox-group><el-checkbox-button v-for="name in names" :value="name">{{ name }}</el-checkbox-button></el-checkbox-group>
  <el-radio-group><el-radio v-for="name in names" :value="name">{{ name }}</el-radio></el-radio-group>
  <el-radio-group><el-radio-button v-for="name in names" :value="name">{{ name }}</el-radio-button></el-radio-group>
  <el-segmented :options="names" />
  <el-upload><el-button>Attach</el-button></el-upload>
  <el-button loading>Saving</el-button><el-button disabled>Locked</el-button><el-link href="#">Docs</el-link><el-tag closable>Tag</el-tag>
</el-form>
<el-tabs><el-tab-pane v-for="name in names" :label="name" /></el-tabs>
<el-collapse><el-collapse-item v-for="name in names" :title="name" /></el-collapse>
<el-tree :data="rows" show-checkbox />
<el-dropdown split-button>Export</el-dropdown>
<el-table :data="rows"><el-table-column type="selection" /><el-table-column prop="label" label="Name" sortable /><el-table-column><el-button>Edit</el-button></el-table-column></el-table>
<el-pagination :total="90" layout="sizes, prev, pager, next, jumper" />
<el-transfer :data="rows" filterable />
<p>Last of all</p>`;
const names = ["One", "Two", "Three"];

createApp({ template, data: () => ({ names, rows: names.map((label) => ({ key: label, label })) }) })
  .use(ElementPlus)
  .mount("#app");
