draw_self();
