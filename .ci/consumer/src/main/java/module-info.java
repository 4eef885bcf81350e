module example {
  requires dev.tidelog;

  opens example to
      dev.tidelog;
}
