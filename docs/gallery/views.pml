import smrf_pymol
smrf_demo
smrf_figure 3tgi, sites.png, width=1600
smrf_figure 3tgi, edges.png, view=edges, width=1600
smrf_figure 3tgi, levels.png, view=lineage, width=1600
smrf_figure 3tgi, closeup.png, view=catalytic, top=5, closeup=1, width=1600
