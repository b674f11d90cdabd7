import { Component } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import { Panel } from "./panel";

@Component({ selector: "app-root", imports: [Panel], template: `<app-panel [label]="label" />` })
export class App {
  label = "Saves";
}

bootstrapApplication(App);
