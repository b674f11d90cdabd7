<template>
  <Panel label="Saves" />
</template>
