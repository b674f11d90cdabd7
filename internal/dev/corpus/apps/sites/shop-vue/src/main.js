import { createApp } from "vue";
import { createRouter, createWebHistory } from "vue-router";
import App from "./App.vue";
import "./style.css";

const routes = [
  { path: "/", component: () => import("./Shop.vue") },
  { path: "/cart", component: () => import("./Cart.vue") },
  { path: "/help", component: () => import("./Help.vue") },
];
const router = createRouter({ history: createWebHistory(), routes });
createApp(App).use(router).mount("#app");
