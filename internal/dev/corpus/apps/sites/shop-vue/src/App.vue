<template>
  <nav>
    <RouterLink to="/">Shop</RouterLink>
    <RouterLink to="/cart">Cart</RouterLink>
    <RouterLink to="/help">Help</RouterLink>
  </nav>
  <main><RouterView /></main>
</template>
