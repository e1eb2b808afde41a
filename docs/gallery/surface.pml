import smrf_pymol
smrf_demo
smrf_color 3tgi, binding, top=4
smrf_edges 3tgi, top=0
hide everything, 3tgi and chain I
show sticks, 3tgi and chain I and resi 13-17
create enzyme, 3tgi and chain E and polymer, zoom=0
show_as surface, enzyme
orient 3tgi and chain E
turn y, 35
smrf_figure 3tgi, surface.png, view=current, background=black, width=1600
