<svg>
<g id="frames">
<g><title>all (777 samples, 100%)</title><rect x="10" y="50" width="100"/></g>
<g><title>§ (500 samples, 64.35%)</title><rect x="10" y="34" width="64.35"/></g>
</g>
</svg>
